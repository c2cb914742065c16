<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.belfry</groupId>
    <artifactId>belfry-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>belfry-benchmarks</artifactId>
  <description>Measurements of Belfry and its peers.</description>

  <properties>
    <module.name>dev.belfry.benchmarks</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-nbtree</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-queue-paged</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-registry-channel</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-registry-database</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-registry-direct</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-scan-handoff</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-scan-partition</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-index-memory</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-queue-memory</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
