<?xml version="1.0" encoding="UTF-8"?>
<!--
  Settings for every store that this installation opens; docs/configuration.md lists them.
  A cistern-site.xml in a data folder, or in a cluster's configuration folder, overrides this one.
-->
<configuration>
  <!-- The zone of local times and billing periods, for commands that are given none.
  <property>
    <name>cistern.zone</name>
    <value>Europe/Madrid</value>
  </property>
  -->
</configuration>
