"""What to do about the clouds' errors that a description gives no way to foresee."""

_REMEDIES = {
    # Unlike azurerm, azure-native never deallocates a machine to resize it.
    "is not available in the current hardware cluster": (
        "Azure must move the machine to give it this size. Run `az vm deallocate --ids ID`, then `up` again,"
        " then `az vm start --ids ID`; the stack's outputs have the id. Or raise `rebuild`."
    ),
    "requireOsLogin": (
        "The organization demands OS Login, which lets in whoever has its IAM roles, in place of `sshKeys`."
        ' To accept that, give the group `native: {gcp: {instance: {metadata: {enable-oslogin: "true"}}}}`.'
    ),
}


def remedy_for(message: str) -> str:
    """The remedy for a provider's error, or nothing if none is known."""
    return next((remedy for sign, remedy in _REMEDIES.items() if sign in message), "")
