<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>cistern.namespace</name>
    <value>water</value>
  </property>
  <property>
    <name>cistern.zone</name>
    <value>America/Los_Angeles</value>
  </property>
  <!-- How many tasks the cluster can run for one job at once. -->
  <property>
    <name>cistern.job.parallelism</name>
    <value>32</value>
  </property>
  <!-- With Kerberos, for runs without a person who could call kinit.
  <property>
    <name>hbase.client.keytab.file</name>
    <value>/etc/security/keytabs/billing.keytab</value>
  </property>
  <property>
    <name>hbase.client.keytab.principal</name>
    <value>billing@EXAMPLE.ORG</value>
  </property>
  -->
</configuration>
