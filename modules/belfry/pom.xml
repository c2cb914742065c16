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

  <artifactId>belfry</artifactId>
  <description>The one dependency of an application: the API, the engine and the default plugins.</description>

  <dependencies>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-engine</artifactId>
      <!-- Guava runs without its annotations and its empty placeholder. -->
      <exclusions>
        <exclusion>
          <groupId>com.google.errorprone</groupId>
          <artifactId>error_prone_annotations</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.j2objc</groupId>
          <artifactId>j2objc-annotations</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.guava</groupId>
          <artifactId>listenablefuture</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-nbtree</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-scan-partition</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-queue-paged</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-registry-channel</artifactId>
    </dependency>
  </dependencies>
</project>
