/** The HDF5 library, on the real disk. */
export async function loadHdf5(): Promise<typeof import("h5wasm/node")> {
  const hdf5 = await import("h5wasm/node");
  // Otherwise it prints its errors and goes on, as after a write to a full disk.
  (await hdf5.ready).activate_throwing_error_handler();
  return hdf5;
}
