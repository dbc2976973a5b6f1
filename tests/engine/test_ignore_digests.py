"""The digests by which `ignoreDrift` tells that a field is unedited.

Deployed stacks hold them. If one moved, the next update would undo what another tool has done to that field.
"""

from tests.support import deploy, on_each_cloud

DESCRIPTION = {
    "addresses": {"office": "203.0.113.0/24"},
    "tags": {"team": "blue"},
    "instances": {
        "plain": {},
        "web": {
            "count": 2,
            "size": "medium",
            "disk": "40gb",
            "tags": {"tier": "front"},
            "allow": {"office": [22, "8000-8010", "udp/53", "icmp"], "db": 443, "instances": 9100},
            "replicas": {"web-1": {"size": "large"}},
        },
        "db": {
            "size": "4cpu-16gb",
            "disk": {"azure": "500gb", "default": {"size": "500gb", "iops": 3000}},
            "volumes": {
                "data": "100gb",
                "fast": {"size": "500gb", "iops": 6000, "throughput": 250},
                "log": {"size": "20gb", "iops": 4000},
                "wide": {"size": "200gb", "throughput": 200},
            },
        },
        "tuned": {
            "volumes": {"cold": {"size": "200gb", "type": "hdd"}},
            "native": {
                "aws": {"instance": {"metadata_options": {"http_put_response_hop_limit": 2}}},
                "gcp": {"instance": {"enable_display": True}},
                "azure": {"instance": {"license_type": "RHEL_BYOS"}},
                "azurerm": {"instance": {"license_type": "RHEL_BYOS"}},
            },
        },
    },
    "loadBalancers": {
        "front": {"to": "web", "public": True, "allow": {"internet": [80, 443]}, "health": "http:80/up"}
    },
}
FIELDS = ("allow", "disk", "size", "tags", "volumes")
# As version 0.2.0 computed them. Never regenerate these.
RELEASED = {
    "aws": {
        "db": "fbe3ff21a200 07adca2d7ad8 eab791ea0161 fd35e6fdc4f2 53d3ffcc821e",
        "plain": "fbe3ff21a200 e777102b1a91 40d91cd404a9 fd35e6fdc4f2 abbfc3e4c033",
        "tuned": "22c4e5d92498 52dd30dbedfd 5d61f98cf4c8 edffb5c85b3a e7e3f18cf05e",
        "web": "016a033eda80 5545c6b98032 800451b93e8c f1333957a36b abbfc3e4c033",
    },
    "gcp": {
        "db": "fbe3ff21a200 2e02ff70f57b 48f1cc110a2b fd35e6fdc4f2 8854318f31dd",
        "plain": "fbe3ff21a200 f99481573ade c264ac8ce5ad fd35e6fdc4f2 abbfc3e4c033",
        "tuned": "bb3980eeb2da 442175227f58 92f7bad42fa8 48f7261fbd64 3f85afd19371",
        "web": "016a033eda80 d99910ae313f 464b1d6d4bea f1333957a36b abbfc3e4c033",
    },
    "azure": {
        "db": "fbe3ff21a200 9427815e5a60 90a13f8d85d0 fd35e6fdc4f2 e4927b8d9534",
        "plain": "fbe3ff21a200 fa5cf024f3cb 9d37427b49d0 fd35e6fdc4f2 abbfc3e4c033",
        "tuned": "35d400a126f2 26babe421feb 43d0eaf3f2c6 343081a5e0ca e0bd07c93a05",
        "web": "016a033eda80 1631c6a8325b f83ed646b903 f1333957a36b abbfc3e4c033",
    },
}


@on_each_cloud
def test_an_unedited_description_has_the_digests_that_were_released(cloud):
    groups = deploy(cloud, **DESCRIPTION).of_type("triptych:index:Instance")
    assert {group.name: group.outputs["deployed"]["asked"] for group in groups} == {
        name: dict(zip(FIELDS, digests.split(), strict=True)) for name, digests in RELEASED[cloud].items()
    }
