"""The records packet: all on a facility or parcel, fit to hand to the public."""
