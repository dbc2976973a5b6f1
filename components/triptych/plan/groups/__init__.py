"""Plans a group: its machines, their images, disks and identity."""
