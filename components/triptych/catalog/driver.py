from triptych.catalog.machines import CatalogDriver as CatalogDriver
