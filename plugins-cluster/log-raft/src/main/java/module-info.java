/** The log plugin {@code raft}. Its jar holds Apache Ratis too, which the last three are for. */
module dev.belfry.raft {
  requires dev.belfry.spi;
  requires com.google.common;
  requires org.slf4j;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;
  requires static osgi.annotation;
  requires java.logging;
  requires java.management;
  requires jdk.unsupported;

  uses org.apache.ratis.metrics.MetricRegistries;

  provides dev.belfry.spi.log.LogPlugin with
      dev.belfry.raft.RaftLogPlugin;
}
