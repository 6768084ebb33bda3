<mujoco model="touch-the-ball">
  <statistic center="0.35 0 0.2" extent="1"/>
  <worldbody>
    <light type="directional" pos="-1 -1.5 3" dir="0.35 0.45 -1"/>
    <body name="table" pos="0.55 0 -0.02">
      <geom type="box" size="0.35 0.5 0.02" rgba="0.62 0.49 0.35 1"/>
    </body>
    <!-- The spec's robot is added here. -->
    <site name="robot_mount" group="4"/>
    <body name="ball" pos="0.45 0.25 0.15" mocap="true">
      <geom type="sphere" size="0.02" rgba="0.25 0.85 0.45 0.7" contype="0" conaffinity="0"/>
    </body>
  </worldbody>
</mujoco>
