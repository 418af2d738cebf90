<?xml version="1.0" encoding="UTF-8"?>
<!-- The two old servers. Put this file in the data folder, and keep it from other users. -->
<configuration>
  <property>
    <name>cistern.store.legacy.url</name>
    <value>jdbc:mysql://127.0.0.1:3306/water</value>
  </property>
  <property>
    <name>cistern.store.legacy.user</name>
    <value>reader</value>
  </property>
  <property>
    <name>cistern.store.legacy.password</name>
    <value>${env.LEGACY_PASSWORD}</value>
  </property>
  <property>
    <name>cistern.store.influx.url</name>
    <value>http://127.0.0.1:8086/water</value>
  </property>
</configuration>
