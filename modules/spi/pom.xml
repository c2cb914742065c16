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

  <artifactId>belfry-spi</artifactId>
  <description>The five plug points, the key and row encodings, and the file-system seam.</description>

  <properties>
    <module.name>dev.belfry.spi</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-api</artifactId>
    </dependency>
  </dependencies>
</project>
