/* OpenVDB files. */
#ifndef WK_IO_VDB_VDB_H
#define WK_IO_VDB_VDB_H

#include "io/vdb/bridge.h"
#include "io/volume_file.h"

/* Loads libwelkin-vdb, which then stays. */
wk_status wk_vdb_load(const wk_vdb_calls **out, wk_error *err);

bool wk_is_vdb(const char *bytes, size_t size);
wk_status wk_read_vdb_volume(wk_volume_reader *reader);

wk_status wk_write_vdb_volume(const char *path, const wk_volume *volume, wk_error *err);

#endif
