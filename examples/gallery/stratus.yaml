# Low and even; it swallows the hills.
cloud: stratus
visibility: 18km
time: 2025-06-21T14:00Z
