<mujoco model="lift-named">
  <compiler angle="radian"/>
  <statistic center="0.35 0 0.2" extent="1"/>
  <visual>
    <global azimuth="130" elevation="-22"/>
    <headlight ambient="0.35 0.35 0.37" diffuse="0.25 0.25 0.25" specular="0 0 0"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.42 0.5 0.6" rgb2="0.13 0.15 0.19" width="64" height="384"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.27 0.3 0.35" rgb2="0.25 0.28 0.33" mark="edge"
             markrgb="0.36 0.4 0.46" width="256" height="256"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true" specular="0.1"/>
    <material name="frame" rgba="0.18 0.19 0.22 1" specular="0.4" shininess="0.4"/>
    <material name="wood" rgba="0.62 0.49 0.35 1" specular="0.2" shininess="0.3"/>
    <material name="red" rgba="0.88 0.24 0.2 1" specular="0.3" shininess="0.4"/>
    <material name="green" rgba="0.2 0.68 0.33 1" specular="0.3" shininess="0.4"/>
    <material name="blue" rgba="0.18 0.44 0.85 1" specular="0.3" shininess="0.4"/>
  </asset>

  <default>
    <default class="decor">
      <geom type="box" contype="0" conaffinity="0" density="0" group="2"/>
    </default>
  </default>

  <worldbody>
    <light name="key" type="directional" pos="-1 -1.5 3" dir="0.35 0.45 -1" diffuse="0.65 0.63 0.58"/>
    <light name="fill" type="directional" pos="2 2 2" dir="-0.6 -0.5 -0.6" diffuse="0.2 0.22 0.26" castshadow="false"/>
    <geom name="floor" type="plane" pos="0 0 -0.75" size="0 0 0.1" material="floor"/>

    <body name="table" pos="0.375 0 0">
      <geom name="table" type="box" pos="0 0 -0.02" size="0.625 0.55 0.02" material="wood"/>
      <geom class="decor" pos="0 0 -0.065" size="0.575 0.5 0.025" material="frame"/>
      <geom class="decor" pos="0.55 0.475 -0.42" size="0.025 0.025 0.33" material="frame"/>
      <geom class="decor" pos="0.55 -0.475 -0.42" size="0.025 0.025 0.33" material="frame"/>
      <geom class="decor" pos="-0.55 0.475 -0.42" size="0.025 0.025 0.33" material="frame"/>
      <geom class="decor" pos="-0.55 -0.475 -0.42" size="0.025 0.025 0.33" material="frame"/>
    </body>
    <!-- The spec's robot is added here. -->
    <site name="robot_mount" group="4"/>

    <body name="red_cube" pos="0.48 -0.15 0.02">
      <freejoint name="red_cube"/>
      <geom name="red_cube" type="box" size="0.02 0.02 0.02" mass="0.08" material="red" solref="0.01 1"/>
    </body>
    <body name="green_cube" pos="0.48 0 0.02">
      <freejoint name="green_cube"/>
      <geom name="green_cube" type="box" size="0.02 0.02 0.02" mass="0.08" material="green" solref="0.01 1"/>
    </body>
    <body name="blue_cube" pos="0.48 0.15 0.02">
      <freejoint name="blue_cube"/>
      <geom name="blue_cube" type="box" size="0.02 0.02 0.02" mass="0.08" material="blue" solref="0.01 1"/>
    </body>
  </worldbody>
</mujoco>
