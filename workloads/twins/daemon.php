<?php
// A worker: a resident container that every request reaches, requests that die young, sessions that die later. 100,000 jobs.
class Container { public $services; public $sessions; }
class Service { public $container; }
class Session { public $self; public $data; }
class Request { public $service; public $session; public $handlers; public $body; }
class Handler { public $request; }
$container = new Container;
$container->services = array();
$container->sessions = array();
for ($i = 0; $i < /*services*/100000; $i++) {
    $service = new Service;
    $service->container = $container;
    $container->services[] = $service;
}
function job($n) {
    global $container;
    $request = new Request;
    $request->service = $container->services[$n * 7919 % /*services*/100000];
    $request->body = str_repeat('b', /*body-bytes*/512);
    for ($i = 0; $i < /*handlers*/8; $i++) {
        $handler = new Handler;
        $handler->request = $request;
        $request->handlers[] = $handler;
    }
    if ($n % /*session-every*/10 == 0) {
        $session = new Session;
        $session->self = $session;
        $session->data = str_repeat('s', /*session-bytes*/256);
        $request->session = $session;
        $container->sessions[$n % /*session-jobs*/20000] = $session;
    }
}
