<mujoco model="cartpole-swingup">
  <compiler angle="radian"/>
  <option timestep="0.01" integrator="RK4"/>
  <statistic center="0 0 0.85" extent="2.4"/>
  <visual>
    <global azimuth="75" elevation="-10"/>
    <headlight ambient="0.35 0.35 0.37" diffuse="0.25 0.25 0.25" specular="0 0 0"/>
  </visual>

  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.42 0.5 0.6" rgb2="0.13 0.15 0.19" width="64" height="384"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.27 0.3 0.35" rgb2="0.25 0.28 0.33" mark="edge"
             markrgb="0.36 0.4 0.46" width="256" height="256"/>
    <material name="floor" texture="tiles" texrepeat="2 2" texuniform="true" specular="0.1"/>
    <material name="frame" rgba="0.18 0.19 0.22 1" specular="0.4" shininess="0.4"/>
    <material name="shell" rgba="0.84 0.85 0.87 1" specular="0.3" shininess="0.4"/>
    <material name="accent" rgba="1 0.45 0.1 1" specular="0.3" shininess="0.4"/>
    <material name="steel" rgba="0.75 0.77 0.8 1" specular="0.9" shininess="0.8"/>
  </asset>

  <default>
    <default class="decor">
      <geom type="box" contype="0" conaffinity="0" density="0" group="2"/>
    </default>
  </default>

  <worldbody>
    <light name="key" type="directional" pos="-1 -1.5 3" dir="0.35 0.45 -1" diffuse="0.65 0.63 0.58"/>
    <light name="fill" type="directional" pos="2 2 2" dir="-0.6 -0.5 -0.6" diffuse="0.2 0.22 0.26" castshadow="false"/>
    <geom name="floor" type="plane" pos="0 0 0" size="0 0 0.1" material="floor"/>

    <body name="stand" pos="0 0 0.9">
      <geom class="decor" type="cylinder" fromto="-1.35 0 0.02 1.35 0 0.02" size="0.012" material="steel"/>
      <geom class="decor" type="cylinder" fromto="-1.35 0 -0.02 1.35 0 -0.02" size="0.012" material="steel"/>
      <geom class="decor" pos="1.35 0 -0.42" size="0.03 0.04 0.48" material="frame"/>
      <geom class="decor" pos="-1.35 0 -0.42" size="0.03 0.04 0.48" material="frame"/>
      <geom class="decor" pos="1.35 0 -0.885" size="0.07 0.25 0.015" material="frame"/>
      <geom class="decor" pos="-1.35 0 -0.885" size="0.07 0.25 0.015" material="frame"/>
    </body>

    <body name="cart" pos="0 0 0.9">
      <joint name="slider" type="slide" axis="1 0 0" range="-1.2 1.2" damping="0.05"/>
      <geom class="decor" size="0.12 0.05 0.055" mass="1" material="shell"/>
      <!-- Upright at 0, and hanging at ±π. -->
      <body name="pole" pos="0 -0.075 0">
        <joint name="hinge" axis="0 1 0" damping="0.0005"/>
        <geom class="decor" type="cylinder" fromto="0 0 0 0 0 0.6" size="0.016" mass="0.1" material="accent"/>
        <geom class="decor" type="cylinder" fromto="0 -0.022 0 0 0.025 0" size="0.032" material="frame"/>
        <geom class="decor" type="sphere" pos="0 0 0.6" size="0.024" material="shell"/>
      </body>
    </body>
  </worldbody>

  <!-- A control of 1 pushes with 10 N. -->
  <actuator>
    <motor name="push" joint="slider" gear="10" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
