<!-- A cluster of this one engine, for the tests of Distributed tables. Nothing listens on the port, which only tells it that the replica is itself. -->
<clickhouse>
  <tcp_port>9000</tcp_port>
  <remote_servers>
    <alone><shard><replica><host>127.0.0.1</host><port>9000</port></replica></shard></alone>
  </remote_servers>
</clickhouse>
