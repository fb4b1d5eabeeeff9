export type ServerSettings = Record<string, string | number>;

const EVERYWHERE: ServerSettings = {
  // The only way in is a socket inside the cluster's own private folder.
  listen_addresses: "",
  port: 5432,
  unix_socket_directories: ".",
  unix_socket_permissions: "0700",

  // An acknowledged event is on disk.
  fsync: "on",
  synchronous_commit: "on",
  full_page_writes: "on",

  // Many small writes on a small machine.
  max_connections: 200,
  shared_buffers: "128MB",
  wal_buffers: "16MB",
  max_wal_size: "1GB",
  checkpoint_timeout: "10min",
  random_page_cost: 1.1,
  jit: "off",
  max_parallel_workers_per_gather: 0,
  autovacuum_naptime: "15s",
  autovacuum_vacuum_scale_factor: 0.05,
  autovacuum_vacuum_cost_limit: 1000,
  // Tables that grow this fast are analysed often, and a small sample plans their queries just as well.
  default_statistics_target: 20,
  timezone: "UTC",

  // Errors, their details and their statements can quote messages and secrets. This level leaves errors out.
  log_min_messages: "log",
  log_error_verbosity: "terse",
  log_min_error_statement: "panic",
  log_parameter_max_length: 0,
  log_parameter_max_length_on_error: 0,
  log_checkpoints: "off",
  log_timezone: "UTC",
};

/** They are given at each start and never written into a cluster, so an old one gets them too. */
export function serverSettings(platform = process.platform): ServerSettings {
  // On macOS, fsync stops at the drive's own cache, which a power cut empties. No other system knows this method.
  return platform === "darwin" ? { ...EVERYWHERE, wal_sync_method: "fsync_writethrough" } : EVERYWHERE;
}
