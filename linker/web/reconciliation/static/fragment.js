// OpenRefine puts an id into the URL without escaping "#", and a browser keeps what follows from the server.
if (location.href.includes("#")) {
  location.replace(location.href.replaceAll("#", "%23"));
}
