<?xml version="1.0" encoding="UTF-8"?>
<gupdate xmlns="http://www.google.com/update2/response" protocol="2.0">
  <app appid="{{ id }}"><updatecheck codebase="{{ origin }}{% url 'teams:extension-package' %}" version="{{ version }}"/></app>
</gupdate>
