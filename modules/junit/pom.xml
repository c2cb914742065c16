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

  <artifactId>belfry-junit</artifactId>
  <description>Gives each JUnit test a database of its own.</description>

  <properties>
    <module.name>dev.belfry.junit</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-pgwire</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
