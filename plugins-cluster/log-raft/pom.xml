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

  <artifactId>belfry-log-raft</artifactId>
  <description>Replicates commits among the members of a cluster, on Apache Ratis.</description>

  <properties>
    <module.name>dev.belfry.raft</module.name>
    <ratis.version>3.2.0</ratis.version>
    <!--
      Ratis's jars are neither bundles nor modules, and share packages, so this one carries their
      classes. They are unpacked, since a framework would copy nested jars at every start, and
      without gRPC and Netty's transports, which are not used.
    -->
    <bundle.instructions>
      -includeresource: \
        @ratis-client-${ratis.version}.jar!/org/*, \
        @ratis-common-${ratis.version}.jar!/org/*, \
        @ratis-metrics-api-${ratis.version}.jar!/org/*, \
        @ratis-metrics-default-${ratis.version}.jar!/org/*, \
        @ratis-proto-${ratis.version}.jar!/org/*, \
        @ratis-server-${ratis.version}.jar!/org/*, \
        @ratis-server-api-${ratis.version}.jar!/org/*, \
        @ratis-thirdparty-misc-*.jar!/org/apache/ratis/thirdparty/com/codahale/*, \
        @ratis-thirdparty-misc-*.jar!/org/apache/ratis/thirdparty/com/google/common/*, \
        @ratis-thirdparty-misc-*.jar!/org/apache/ratis/thirdparty/com/google/protobuf/*, \
        @ratis-thirdparty-misc-*.jar!/org/apache/ratis/thirdparty/io/netty/util/*, \
        @ratis-thirdparty-misc-*.jar!/META-INF/(LICENSE|NOTICE)*
      -removeheaders: Export-Package, Private-Package
      Import-Package: dev.belfry.*, com.google.common.*, org.slf4j.*;version="[1.7,3)", \
        javax.management.*, javax.net.*, javax.security.auth.x500, sun.misc;resolution:=optional
    </bundle.instructions>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-server</artifactId>
      <version>${ratis.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-metrics-default</artifactId>
      <version>${ratis.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-nbtree</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-index-memory</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-scan-partition</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-queue-paged</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>belfry-registry-channel</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>--add-reads=${module.name}=ALL-UNNAMED</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
