<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.belfry</groupId>
  <artifactId>belfry-parent</artifactId>
  <version>1.0.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Belfry</name>
  <description>An embeddable engine in which one commit changes indexed rows and tells everyone listening.</description>

  <modules>
    <module>modules/api</module>
    <module>modules/spi</module>
    <module>modules/testkit</module>

    <!-- Notify plugins -->
    <module>plugins-notify/queue-paged</module>
    <module>plugins-notify/queue-memory</module>
    <module>plugins-notify/registry-channel</module>
    <module>plugins-notify/registry-direct</module>
    <module>plugins-notify/registry-database</module>

    <!-- Index plugins -->
    <module>plugins-nbtree/index-memory</module>
    <module>plugins-nbtree/nbtree</module>

    <!-- Scan plugins -->
    <module>plugins-nbtree/scan-handoff</module>
    <module>plugins-nbtree/scan-partition</module>

    <!-- The engine and what drives it -->
    <module>modules/engine</module>

    <!-- Tests of the built jars, benchmarks and examples -->
    <module>integration/benchmarks</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- The last release that runs on JDK 17. -->
    <errorprone.version>2.42.0</errorprone.version>
    <mockito.version>5.24.0</mockito.version>
    <javac.lint>-Xlint:all,-requires-automatic,-requires-transitive-automatic,-processing,-classfile,-try,-exports,-module</javac.lint>
    <!-- javac stops at the first file with a warning. -Djavac.warnings=-g lists them all. -->
    <javac.warnings>-Werror</javac.warnings>
    <!-- Each jar sets module.name, which names both its JPMS module and its bundle. -->
    <module.name>dev.belfry</module.name>
    <!-- Extra Import-Package clauses of one bundle, each followed by a comma. -->
    <bundle.imports />
    <test.heap>1g</test.heap>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-spi</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-engine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-queue-paged</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-queue-memory</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-registry-channel</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-registry-direct</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-registry-database</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-nbtree</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-index-memory</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-scan-handoff</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.belfry</groupId>
        <artifactId>belfry-scan-partition</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>33.8.0-jre</version>
      </dependency>
      <dependency>
        <groupId>com.google.errorprone</groupId>
        <artifactId>error_prone_annotations</artifactId>
        <version>${errorprone.version}</version>
      </dependency>
      <dependency>
        <groupId>org.osgi</groupId>
        <artifactId>osgi.core</artifactId>
        <version>8.0.0</version>
        <scope>provided</scope>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
      <dependency>
        <groupId>org.mockito</groupId>
        <artifactId>mockito-core</artifactId>
        <version>${mockito.version}</version>
        <scope>test</scope>
      </dependency>
      <dependency>
        <groupId>org.jetbrains.lincheck</groupId>
        <artifactId>lincheck</artifactId>
        <version>3.7</version>
        <scope>test</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.annotation</artifactId>
      <version>8.1.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <version>1.5.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <version>7.4.0</version>
        <configuration>
          <bnd><![CDATA[
            Bundle-SymbolicName: ${module.name}
            Import-Package: !org.jspecify.*, !com.google.errorprone.*, ${bundle.imports} *
            -noextraheaders: true
          ]]></bnd>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>bnd-process</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <manifestFile>${project.build.outputDirectory}/META-INF/MANIFEST.MF</manifestFile>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>-Xmx${test.heap} -Xshare:off "-javaagent:${settings.localRepository}/org/mockito/mockito-core/${mockito.version}/mockito-core-${mockito.version}.jar"</argLine>
          <systemPropertyVariables>
            <!-- A hang fails its test instead of the whole build. -->
            <junit.jupiter.execution.timeout.default>120s</junit.jupiter.execution.timeout.default>
            <junit.jupiter.execution.timeout.thread.mode.default>SEPARATE_THREAD</junit.jupiter.execution.timeout.thread.mode.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
              <style>GOOGLE</style>
              <formatJavadoc>true</formatJavadoc>
            </palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The formatter's check, Error Prone and NullAway. On unless -Dquick is given. -->
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <arg>${javac.lint}</arg>
                <arg>${javac.warnings}</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.belfry</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>${errorprone.version}</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>${javac.lint}</arg>
                    <arg>${javac.warnings}</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
