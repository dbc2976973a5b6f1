# The descriptions open every kind of port to the internet, to see that each cloud does as it is told.
levels: {openPorts: disabled}
