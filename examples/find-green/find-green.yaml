name: find-green
instruction: Hold the blue pointer over the green disc.
scene: table.xml
control_hz: 10
max_steps: 20
init_state:
  - randomize: { type: uniform, joints: [x, y], low: -0.2, high: 0.2 }
  - randomize: { type: uniform, body: green, low: [-0.2, -0.2, 0.01], high: [0.2, 0.2, 0.01], min_separation: 0.1 }
  - randomize: { type: uniform, body: red, low: [-0.2, -0.2, 0.01], high: [0.2, 0.2, 0.01] }
  - randomize: { type: colour, body: green, low: [0.1, 0.5, 0.1], high: [0.3, 0.9, 0.3] }
  - randomize: { type: colour, body: red, low: [0.6, 0.1, 0.1], high: [0.9, 0.4, 0.3] }
  - randomize: { type: light, light: sun, turn: 0.4, brightness: [0.7, 1.2] }
# The picture is all that the policy gets. A pixel covers about 14 mm of the table.
observation:
  - { type: camera, name: image, camera: front, width: 48, height: 48 }
success:
  hold:
    steps: 3
    planar_distance_less_than: [pointer, green, 0.01]
