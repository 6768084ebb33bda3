<mujoco model="find-green">
  <option timestep="0.01" integrator="implicitfast"/>
  <visual>
    <quality shadowsize="512" numslices="16" numstacks="8" numquads="4"/>
    <headlight ambient="0.2 0.2 0.2" diffuse="0.2 0.2 0.2"/>
  </visual>
  <statistic extent="1" center="0 0 0"/>
  <default><geom contype="0" conaffinity="0"/></default>
  <asset>
    <texture name="tiles" type="2d" builtin="checker" width="64" height="64" rgb1="0.75 0.65 0.5" rgb2="0.4 0.45 0.4"/>
    <material name="tiles" texture="tiles" texrepeat="5 5" reflectance="0.15"/>
    <material name="gloss" specular="0.8" shininess="0.4"/>
  </asset>
  <worldbody>
    <light name="sun" type="directional" pos="0.4 -0.2 1" dir="-0.4 0.2 -1" diffuse="0.7 0.7 0.7" specular="0.4 0.4 0.4"/>
    <camera name="front" pos="0 -0.4 0.7" xyaxes="1 0 0 0 0.7 0.38" fovy="45"/>
    <geom name="table" type="plane" size="0.6 0.6 0.05" material="tiles"/>
    <body name="green" pos="0.1 0.1 0.01">
      <geom type="cylinder" size="0.04 0.01" material="gloss" rgba="0.2 0.7 0.2 1"/>
    </body>
    <body name="red" pos="-0.1 0.1 0.01">
      <geom type="cylinder" size="0.04 0.01" material="gloss" rgba="0.8 0.2 0.2 1"/>
    </body>
    <body name="pointer" pos="0 0 0.05">
      <joint name="x" type="slide" axis="1 0 0" range="-0.25 0.25"/>
      <joint name="y" type="slide" axis="0 1 0" range="-0.25 0.25"/>
      <geom type="sphere" size="0.022" mass="0.1" material="gloss" rgba="0.15 0.3 0.9 1"/>
    </body>
  </worldbody>
  <actuator>
    <velocity name="x" joint="x" kv="20" ctrlrange="-0.5 0.5"/>
    <velocity name="y" joint="y" kv="20" ctrlrange="-0.5 0.5"/>
  </actuator>
</mujoco>
