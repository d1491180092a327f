<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.instep</groupId>
    <artifactId>instep</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>instep-app</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.instep</groupId>
      <artifactId>instep-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.instep</groupId>
      <artifactId>instep-source-mysql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.instep</groupId>
      <artifactId>instep-target-redis</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.instep</groupId>
      <artifactId>instep-test-kit</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
