<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sluice-benchmarks</artifactId>
  <packaging>pom</packaging>
  <description>Sluice against Spark, DuckDB and stock Beam. Not part of the default build.</description>

  <modules>
    <!-- Sluice's modules are in this reactor, so they need not be installed. -->
    <module>..</module>
    <module>tasks</module>
    <module>harness</module>
    <!-- Spark's and Beam's dependencies conflict, so each has a separate class path. -->
    <module>spark</module>
    <module>spark-tables</module>
    <module>beam</module>
    <module>beam-iceberg</module>
    <module>library</module>
  </modules>

  <properties>
    <spark.version>4.3.0</spark.version>
    <postgresql.version>42.7.15</postgresql.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
