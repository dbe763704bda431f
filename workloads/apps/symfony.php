<?php

/*
 * A Symfony application that stays in memory between requests, as under RoadRunner or FrankenPHP.
 *
 * Each job is one request through the kernel. Of every ten, six list products as JSON, three
 * submit a form that is validated, and one finds no route. Set-up compiles the container.
 */

use Psr\Log\NullLogger;
use Symfony\Bundle\FrameworkBundle\FrameworkBundle;
use Symfony\Component\Config\Loader\LoaderInterface;
use Symfony\Component\DependencyInjection\ContainerBuilder;
use Symfony\Component\Filesystem\Filesystem;
use Symfony\Component\Form\Extension\Core\Type;
use Symfony\Component\Form\FormFactoryInterface;
use Symfony\Component\HttpFoundation\JsonResponse;
use Symfony\Component\HttpFoundation\Request;
use Symfony\Component\HttpKernel\Kernel;
use Symfony\Component\Routing\Route;
use Symfony\Component\Routing\RouteCollection;
use Symfony\Component\Serializer\SerializerInterface;
use Symfony\Component\Validator\Constraints as Assert;

error_reporting(E_ALL & ~E_DEPRECATED);
set_include_path('/usr/share/php');
require 'Symfony/Bundle/FrameworkBundle/autoload.php';
require_once 'Symfony/Component/Form/autoload.php';
require_once 'Symfony/Component/Serializer/autoload.php';
require_once 'Symfony/Component/Validator/autoload.php';

const PRODUCTS = /*products*/10;

final class Product
{
    public function __construct(public int $id, public string $name, public int $cents)
    {
    }
}

final class ShopController
{
    public function __construct(private SerializerInterface $serializer, private FormFactoryInterface $forms)
    {
    }

    public function products(int $page): JsonResponse
    {
        $products = array_map(
            fn (int $id): Product => new Product($id, "Product $id", 100 + $id * 977 % 5000),
            range($page * PRODUCTS, ($page + 1) * PRODUCTS - 1),
        );
        return JsonResponse::fromJsonString($this->serializer->serialize($products, 'json'));
    }

    public function order(Request $request): JsonResponse
    {
        $form = $this->forms->createNamedBuilder('order')
            ->add('name', Type\TextType::class, ['constraints' => [new Assert\NotBlank(), new Assert\Length(max: 40)]])
            ->add('email', Type\EmailType::class, ['constraints' => new Assert\Email(mode: 'html5')])
            ->add('quantity', Type\IntegerType::class, ['constraints' => new Assert\Range(min: 1, max: 9)])
            ->add('delivery', Type\ChoiceType::class, ['choices' => ['Post' => 'post', 'Courier' => 'courier']])
            ->getForm()
            ->handleRequest($request);
        return $form->isValid()
            ? new JsonResponse($form->getData(), 201)
            : new JsonResponse(['errors' => (string) $form->getErrors(true)], 422);
    }
}

final class ShopRoutes
{
    public function __invoke(): RouteCollection
    {
        $routes = new RouteCollection();
        $routes->add('products', new Route('/products/{page<\d+>}', ['_controller' => 'ShopController::products']));
        $routes->add('order', new Route('/orders', ['_controller' => 'ShopController::order'], methods: ['POST']));
        return $routes;
    }
}

final class ShopKernel extends Kernel
{
    public function __construct(private string $folder)
    {
        parent::__construct('prod', false);
    }

    public function getProjectDir(): string
    {
        return $this->folder;
    }

    public function registerBundles(): iterable
    {
        return [new FrameworkBundle()];
    }

    public function registerContainerConfiguration(LoaderInterface $loader): void
    {
        $loader->load(function (ContainerBuilder $container): void {
            $container->loadFromExtension('framework', [
                'secret' => 'benchmark',
                'router' => ['resource' => ShopRoutes::class, 'type' => 'service', 'utf8' => true],
                'form' => ['legacy_error_messages' => false],
                'serializer' => true,
                'validation' => true,
            ]);
            $container->register('logger', NullLogger::class);
            $container->register(ShopRoutes::class, ShopRoutes::class)->addTag('routing.route_loader');
            $container->autowire(ShopController::class, ShopController::class)->setPublic(true);
        });
    }
}

function request(int $n): Request
{
    $order = ['name' => "Buyer $n", 'email' => "buyer$n@example.org", 'quantity' => $n % 11, 'delivery' => 'post'];
    return match ($n % 10) {
        1, 4, 7 => Request::create('/orders', 'POST', ['order' => $order]),
        9 => Request::create("/missing/$n", server: ['HTTP_ACCEPT' => 'application/json']),
        default => Request::create("/products/$n"),
    };
}

$folder = sys_get_temp_dir() . '/cyclebench-symfony-' . bin2hex(random_bytes(8));
register_shutdown_function([new Filesystem(), 'remove'], $folder);
mkdir($folder, 0700);
$kernel = new ShopKernel($folder);
$kernel->boot();

function job(int $n): int
{
    global $kernel;
    $request = request($n);
    $response = $kernel->handle($request);
    $kernel->terminate($request, $response);
    if ($response->isServerError()) {
        throw new RuntimeException("{$request->getPathInfo()} gave status {$response->getStatusCode()}");
    }
    return crc32($response->getStatusCode() . $response->getContent());
}
