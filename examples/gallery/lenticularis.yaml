# Standing waves behind the ridges.
cloud: lenticularis
wind: 250,20kt
sun: 260,12
time: 2025-06-21T14:00Z
