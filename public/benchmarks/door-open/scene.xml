<mujoco model="door-open">
  <compiler angle="radian"/>
  <statistic center="0.42 0 0.25" extent="1"/>
  <visual>
    <global azimuth="-50" elevation="-22"/>
    <headlight ambient="0.35 0.35 0.37" diffuse="0.25 0.25 0.25" specular="0 0 0"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.42 0.5 0.6" rgb2="0.13 0.15 0.19" width="64" height="384"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.27 0.3 0.35" rgb2="0.25 0.28 0.33" mark="edge"
             markrgb="0.36 0.4 0.46" width="256" height="256"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true" specular="0.1"/>
    <material name="frame" rgba="0.18 0.19 0.22 1" specular="0.4" shininess="0.4"/>
    <material name="wood" rgba="0.62 0.49 0.35 1" specular="0.2" shininess="0.3"/>
    <material name="carcass" rgba="0.8 0.78 0.73 1" specular="0.3" shininess="0.4"/>
    <material name="front" rgba="0.13 0.47 0.52 1" specular="0.3" shininess="0.4"/>
    <material name="steel" rgba="0.75 0.77 0.8 1" specular="0.9" shininess="0.8"/>
    <material name="red" rgba="0.88 0.24 0.2 1" specular="0.3" shininess="0.4"/>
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

    <!-- Its origin is at the foot of its front face, which looks at the robot. -->
    <body name="cupboard" pos="0.76 0 0">
      <geom type="box" pos="0.1 0 0.444" size="0.1 0.17 0.006" material="carcass"/>
      <geom type="box" pos="0.1 0.164 0.219" size="0.1 0.006 0.219" material="carcass"/>
      <geom type="box" pos="0.1 -0.164 0.219" size="0.1 0.006 0.219" material="carcass"/>
      <geom type="box" pos="0.194 0 0.219" size="0.006 0.158 0.219" material="carcass"/>
      <geom type="box" pos="0.094 0 0.015" size="0.094 0.158 0.015" material="carcass"/>
      <geom type="box" pos="0.1 0 0.23" size="0.088 0.158 0.005" material="wood"/>
      <geom class="decor" type="cylinder" pos="0.09 0.06 0.28" size="0.032 0.045" material="red"/>

      <body name="door" pos="-0.012 -0.165 0.24">
        <joint name="door_hinge" axis="0 0 1" range="0 1.8" damping="0.3" frictionloss="0.2" armature="0.01"/>
        <geom name="door_panel" type="box" pos="0 0.167 0" size="0.008 0.165 0.205" material="front" density="500"/>
        <geom class="decor" type="cylinder" pos="0 0 0.14" size="0.01 0.025" material="steel"/>
        <geom class="decor" type="cylinder" pos="0 0 -0.14" size="0.01 0.025" material="steel"/>
        <body name="door_handle" pos="-0.06 0.285 0.02">
          <geom name="handle_bar" type="capsule" fromto="0 0 -0.085 0 0 0.085" size="0.01" material="steel"/>
          <geom type="capsule" fromto="0 0 0.07 0.05 0 0.07" size="0.006" material="steel"/>
          <geom type="capsule" fromto="0 0 -0.07 0.05 0 -0.07" size="0.006" material="steel"/>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
