from triptych.sandbox.provider.store import Store

Cloud = Store
