"""The constructors that a generated SDK spells out in each class."""

import pulumi


def input_type(cls):
    cls.__init__ = lambda self, **fields: vars(self).update(fields)
    return pulumi.input_type(cls)


class Resource(pulumi.CustomResource):
    def __init_subclass__(cls, token, args):
        cls._token, cls._args = token, args

    def __init__(self, name, opts=None, **inputs):
        outputs = {key: None for key, member in vars(type(self)).items() if isinstance(member, property)}
        super().__init__(self._token, name, self._args(**outputs | inputs), opts)
