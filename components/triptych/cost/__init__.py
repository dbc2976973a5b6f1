"""What a deployment costs a month, at on-demand Linux list prices.

It counts machines with their GPUs and local SSDs, disks with their provisioned performance, snapshots, public
addresses, NAT, load balancers, private DNS zones, the tunnel, and a stack's own end of each VPN link. Peering and IPv6
are free. Each estimate's notes say what it leaves out.

Every type that a size can choose has a price, and so do common older types. None is known for some of AWS's newest
families, Azure's hard disks above 4 TiB, GCP's extended memory, or most special-purpose types, such as Azure's M and H.
"""

from triptych.cost.estimates import Estimate as Estimate
from triptych.cost.estimates import estimate as estimate
from triptych.cost.estimates import notes_on as notes_on
from triptych.cost.items import address_price as address_price
from triptych.cost.items import disk_price as disk_price
from triptych.cost.items import gpu_price as gpu_price
from triptych.cost.items import idle_address_price as idle_address_price
from triptych.cost.items import load_balancer_price as load_balancer_price
from triptych.cost.items import machine_price as machine_price
from triptych.cost.items import nat_gateway_price as nat_gateway_price
from triptych.cost.items import service_price as service_price
from triptych.cost.items import shared_price as shared_price
from triptych.cost.items import vpn_tunnels_price as vpn_tunnels_price
from triptych.cost.price import Price as Price
