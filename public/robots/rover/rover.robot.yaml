format: 1
model: rover.xml
base: base
wheels: { left: left_wheel, right: right_wheel, radius: 0.07, track: 0.3 }
