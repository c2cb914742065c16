package dev.belfry.shell;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The commands of retained channels, feeds and patterns. */
class ChannelCommandsTest extends ShellFixture {
  @Test
  void replaysAChannelAndKeepsASubscription() {
    assertThat(run("channel:create orders --retain '1 hour'")).contains("1h");
    run("notify:send orders a; notify:send orders b; notify:send orders c");
    assertThat(run("notify:tail orders --from 1 --limit 1 --format csv"))
        .matches("channel,position,sender,payload\\Rorders,2,\\d+,b\\R");
    run("channel:acknowledge orders billing 1 2");
    assertThat(refusal("channel:acknowledge orders billing 2")).contains("twice");
    run("notify:listen orders --subscription billing");
    assertThat(run("notify:poll --format csv")).hasLineCount(2).contains("orders,3,");
    run("channel:seek orders billing 1");
    assertThat(run("channel:subscriptions --format csv")).contains("orders,billing,1,2,0");
    assertThat(run("channel:list --format csv")).contains("orders,,\"1h\",1,3,3,");
    assertThat(run("channel:retain orders 3GB; channel:list")).contains("3GB").doesNotContain("1h");
    run("channel:forget orders billing; channel:drop orders");
    assertThat(refusal("notify:poll")).contains("dropped");
  }

  @Test
  void followsAFeedByPattern() {
    run("belfry:sql 'CREATE TABLE t (id int PRIMARY KEY)'; channel:create feed.t --table t");
    assertThat(run("notify:listen --like 'feed.%'")).contains("feed.%");
    run("belfry:sql 'INSERT INTO t VALUES (7)'");
    assertThat(run("notify:poll")).contains("\"key\":{\"id\":7}");
    assertThat(run("notify:unlisten --like 'feed.%'")).contains("nothing");
  }

  @Test
  void refusesBadInputByName() {
    assertThat(refusal("channel:create c --retain soon")).contains("soon");
    assertThat(refusal("notify:listen --like orders")).contains("pattern \"orders\"");
    assertThat(refusal("notify:listen c --from x")).contains("--from");
    assertThat(refusal("notify:listen c --from 0 --like")).contains("only one");
    assertThat(refusal("notify:tail --from 0")).contains("name the channel");
    assertThat(run("belfry:help notify:listen")).contains("'orders.%'");
  }
}
