site_name: My reports
# Once the site has an address, give it here, for the sitemap and the 404 page.
# site_url: https://example.org/reports/
docs_dir: content

theme:
  name: material

plugins:
  - sourcebook
