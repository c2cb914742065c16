/** The functions that notify, and those that follow retained channels. */
module dev.belfry.sql.channels {
  requires dev.belfry.sql.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  opens dev.belfry.sql.channels;

  provides dev.belfry.sql.spi.SqlExtension with
      dev.belfry.sql.channels.ChannelsExtension;
}
