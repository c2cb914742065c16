package dev.belfry.console.osgi;

import dev.belfry.console.web.Page;
import org.apache.felix.webconsole.spi.BrandingPlugin;

/** Gives Felix's own pages Belfry's name and colours, and a way back to its Overview. */
final class FelixBranding implements BrandingPlugin {
  /** Felix puts its root, which is two levels down, before each path. */
  private static final String ASSETS = "/../../belfry/assets/";

  @Override
  public String getBrandName() {
    return "Belfry";
  }

  @Override
  public String getProductName() {
    return "Belfry's overview";
  }

  @Override
  public String getProductURL() {
    return Page.OVERVIEW.path();
  }

  @Override
  public String getProductImage() {
    return ASSETS + "bell.svg";
  }

  @Override
  public String getVendorName() {
    return getBrandName();
  }

  @Override
  public String getVendorURL() {
    return getProductURL();
  }

  @Override
  public String getVendorImage() {
    return getProductImage();
  }

  @Override
  public String getFavIcon() {
    return getProductImage();
  }

  @Override
  public String getMainStyleSheet() {
    return ASSETS + "felix.css";
  }
}
