<!-- The arm itself comes from the pack: benchwright assets add metaworld -->
<mujoco model="sawyer">
  <!-- The pack's files name their meshes as its scenes see them. -->
  <compiler meshdir="@metaworld/sawyer_xyz"/>
  <option timestep="0.0025" cone="elliptic"/>
  <include file="@metaworld/objects/assets/xyz_base_dependencies.xml"/>
  <worldbody>
    <include file="@metaworld/objects/assets/xyz_base.xml"/>
  </worldbody>
  <actuator>
    <position joint="r_close" kp="400" ctrlrange="-1 1"/>
    <position joint="l_close" kp="400" ctrlrange="-1 1"/>
  </actuator>
  <equality>
    <weld body1="mocap" body2="hand" solref="0.02 1"/>
  </equality>
</mujoco>
