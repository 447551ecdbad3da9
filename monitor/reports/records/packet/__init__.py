"""The records packet: all on a site, facility or parcel, fit to hand to the public."""
