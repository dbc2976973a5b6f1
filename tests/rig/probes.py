"""What a load balancer's probes say of its machines, and how few of them were ever in service together."""


class Probes:
    """A machine is in service from the first answer that calls it healthy until it stops or leaves the balancer."""

    def __init__(self, running):
        """`running()` gives an id, which no later machine has, for each one that runs behind a load balancer."""
        self._running = running
        self._sick, self._only_healthy = set(), None
        self._in_service = self._fewest = None
        self.is_denied = False

    def deny(self, is_denied=True):
        """Answers each call for health as the cloud does when the caller lacks the permission."""
        self.is_denied = is_denied

    def sicken(self, *machines):
        """Has these machines, and no others, fail their probes."""
        self._sick, self._only_healthy = set(machines), None

    def sicken_new_machines(self):
        self._only_healthy = self._running()

    def watch(self):
        """Starts counting, with every running machine in service."""
        self._in_service = self._running()
        self._fewest = len(self._in_service)

    def fewest_in_service(self):
        return self._fewest

    def observe(self):
        """The server calls this after each request."""
        if self._in_service is not None:
            self._in_service &= self._running()
            self._fewest = min(self._fewest, len(self._in_service))

    def passes(self, machine):
        able = self._running() if self._only_healthy is None else self._running() & self._only_healthy
        is_healthy = machine in able - self._sick
        if is_healthy and self._in_service is not None:
            self._in_service.add(machine)
        return is_healthy
