<!-- For config.d. By default ClickHouse logs every statement and every new part, and Dogear inserts up to 20 times a second. -->
<clickhouse>
  <logger>
    <level>warning</level>
  </logger>
  <text_log remove="remove"/>
  <part_log remove="remove"/>
  <trace_log remove="remove"/>
  <processors_profile_log remove="remove"/>
</clickhouse>
