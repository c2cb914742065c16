<?xml version="1.0" encoding="UTF-8"?>
<features name="belfry-${project.version}" xmlns="http://karaf.apache.org/xmlns/features/v1.6.0">
  <feature name="belfry" version="${project.version}" description="The engine and its plugins">
    <!-- Installed only where Karaf's own scr feature is not. -->
    <bundle dependency="true">mvn:org.osgi/org.osgi.util.function/1.2.0</bundle>
    <bundle dependency="true">mvn:org.osgi/org.osgi.util.promise/1.3.0</bundle>
    <bundle dependency="true">mvn:org.osgi/org.osgi.service.component/1.5.1</bundle>
    <bundle dependency="true">mvn:org.apache.felix/org.apache.felix.scr/2.2.18</bundle>

    <bundle dependency="true">mvn:com.google.guava/failureaccess/1.0.3</bundle>
    <bundle dependency="true">mvn:com.google.guava/guava/33.8.0-jre</bundle>
    <bundle dependency="true">mvn:com.fasterxml.jackson.core/jackson-core/2.22.4</bundle>
    <bundle>mvn:dev.belfry/belfry-api/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-spi/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-slots/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-notify/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-scan/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-storage/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-queue-paged/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-queue-memory/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-registry-channel/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-registry-direct/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-registry-database/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-nbtree/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-index-memory/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-scan-partition/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-scan-handoff/${project.version}</bundle>
    <!-- It starts after its plugins, and stops before them. -->
    <bundle start-level="81">mvn:dev.belfry/belfry-engine/${project.version}</bundle>
  </feature>

  <feature name="belfry-cluster" version="${project.version}" description="Replicas and failover">
    <feature>belfry</feature>
    <bundle>mvn:dev.belfry/belfry-log-raft/${project.version}</bundle>
  </feature>

  <feature name="belfry-sql" version="${project.version}" description="SQL and its extensions">
    <feature>belfry</feature>
    <bundle>mvn:dev.belfry/belfry-sql-spi/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-syntax/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-catalog/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-planner/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-executor/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-numbers/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-text/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-crypto/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-json/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-patterns/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-time/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-aggregates/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-uuid/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-windows/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-bits/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-plpgsql/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-pgcatalog/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-live/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-system/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-arrays/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-channels/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql-types/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-sql/${project.version}</bundle>
  </feature>

  <feature name="belfry-jdbc" version="${project.version}" description="The DataSourceFactory service">
    <feature>belfry-sql</feature>
    <bundle dependency="true">mvn:org.osgi/org.osgi.service.jdbc/1.1.0</bundle>
    <bundle dependency="true">mvn:org.postgresql/postgresql/42.7.15</bundle>
    <bundle>mvn:dev.belfry/belfry-protocol/${project.version}</bundle>
    <bundle>mvn:dev.belfry/belfry-jdbc/${project.version}</bundle>
  </feature>

  <feature name="belfry-shell" version="${project.version}" description="SQL, and the commands in Karaf's shell">
    <feature prerequisite="true">wrap</feature>
    <feature>shell</feature>
    <feature>belfry-sql</feature>
    <!-- Their activators would start a second shell, and Karaf sees only commands of its own Gogo API. -->
    <bundle start="false">wrap:mvn:org.apache.felix/org.apache.felix.gogo.runtime/1.1.6$overwrite=merge&amp;Import-Package=org.apache.felix.service.command;bundle-symbolic-name=org.apache.karaf.shell.core</bundle>
    <bundle start="false">mvn:org.apache.felix/org.apache.felix.gogo.jline/1.1.8</bundle>

    <bundle dependency="true">mvn:org.jline/jline/3.30.17</bundle>
    <bundle dependency="true">mvn:com.ibm.icu/icu4j/79.1</bundle>
    <bundle dependency="true">mvn:de.siegmar/fastcsv/4.4.0</bundle>
    <bundle dependency="true">mvn:info.picocli/picocli/4.7.7</bundle>
    <bundle>mvn:dev.belfry/belfry-shell/${project.version}</bundle>
  </feature>
</features>
