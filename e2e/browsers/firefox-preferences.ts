const SWITCHED_OFF = [
  "app.normandy.enabled",
  "app.update.auto",
  "browser.newtabpage.enabled",
  "browser.region.update.enabled",
  "browser.safebrowsing.downloads.enabled",
  "browser.safebrowsing.malware.enabled",
  "browser.safebrowsing.phishing.enabled",
  "browser.search.update",
  "browser.shell.checkDefaultBrowser",
  "browser.topsites.contile.enabled",
  "datareporting.healthreport.uploadEnabled",
  "datareporting.policy.dataSubmissionEnabled",
  "datareporting.usage.uploadEnabled",
  "dom.push.connection.enabled",
  "extensions.getAddons.cache.enabled",
  "extensions.systemAddon.update.enabled",
  "extensions.update.enabled",
  "media.gmp-manager.updateEnabled",
  "network.captive-portal-service.enabled",
  "network.connectivity-service.enabled",
  "network.prefetch-next",
  "network.proxy.allow_bypass",
  "network.proxy.failover_direct",
];

/** With these, Firefox connects to nothing but the server of `url`. */
export function firefoxPreferences(url: URL) {
  return {
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [name, false])),
    "browser.startup.homepage_override.mstone": "ignore",
    "network.dns.disablePrefetch": true,
    "network.trr.mode": 5,
    // What no preference switches off goes to the page's own server as a proxy, which passes nothing on.
    "network.proxy.type": 1,
    "network.proxy.http": url.hostname,
    "network.proxy.http_port": Number(url.port),
    "network.proxy.ssl": url.hostname,
    "network.proxy.ssl_port": Number(url.port),
  };
}
