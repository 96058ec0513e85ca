<clickhouse>
  <!-- As on a server. The engine by itself would have one thread for each core. -->
  <background_pool_size>16</background_pool_size>
  <background_schedule_pool_size>32</background_schedule_pool_size>
  <background_common_pool_size>8</background_common_pool_size>
  <!-- A cluster of this one engine, for the test of Distributed tables. Nothing listens on the port, which only tells it that the replica is itself. -->
  <tcp_port>9000</tcp_port>
  <remote_servers>
    <alone><shard><replica><host>127.0.0.1</host><port>9000</port></replica></shard></alone>
  </remote_servers>
</clickhouse>
