state: { h_in: h_out, c_in: c_out }
