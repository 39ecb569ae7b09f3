# A sea of cloud with a level top.
cloud: valley-fog
sun: 110,22
time: 2025-06-21T14:00Z
