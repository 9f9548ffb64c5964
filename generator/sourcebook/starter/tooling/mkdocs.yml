site_name: My reports
# For the sitemap and the 404 page. The workflow supplies it; or write the address in its place.
site_url: !ENV SITE_URL
docs_dir: content

theme:
  name: material

plugins:
  - sourcebook
