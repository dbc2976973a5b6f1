"""`check` has nothing to note that is true only of the toy cloud."""

from triptych.plan.notes import NoteDriver

NOTES = NoteDriver(on_stack=lambda plans: (), on_network=lambda network, groups: ())
