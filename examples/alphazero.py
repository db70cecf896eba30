"""A small AlphaZero in PyTorch, on funjin's environment and Gumbel search.

It shows the wiring; a strong player needs a replay buffer, a larger network and a GPU.

python examples/alphazero.py --game chu --generations 10 --out net.pt
funjin tournament --game chu "usi:python examples/alphazero.py --usi net.pt,timeout=120" random --games 2
"""

import argparse
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import funjin

WIDTH = 32
LAMBDA = 0.9


class Network(nn.Module):  # type: ignore[misc, unused-ignore]
    """It scores only the legal moves, each from the features of its origin and its destination."""

    def __init__(self, game: funjin.Game) -> None:
        super().__init__()
        self.table = torch.from_numpy(game.action_table()).long()
        self.body = nn.Sequential(
            nn.Conv2d(game.plane_shape[0], WIDTH, 1), nn.ReLU(), nn.Conv2d(WIDTH, WIDTH, 3, padding=1), nn.ReLU()
        )
        self.origin = nn.Linear(WIDTH, WIDTH)
        self.destination = nn.Linear(WIDTH, WIDTH)
        self.bias = nn.Parameter(torch.zeros(game.num_actions))
        self.value = nn.Linear(WIDTH, 1)

    def forward(self, planes: NDArray[np.uint8], legal_actions: NDArray[np.int64]) -> tuple[Any, Any]:
        features = self.body(torch.from_numpy(planes).float())
        cells = features.flatten(2).transpose(1, 2)  # [positions, cells, WIDTH]

        legal = torch.from_numpy(legal_actions)
        routes = self.table[legal]
        rows = torch.arange(len(planes))[:, None]
        origins = self.origin(cells)[rows, routes[..., 0]]
        destinations = self.destination(cells)[rows, routes[..., 3]]
        logits = (origins * destinations).sum(-1) + self.bias[legal]

        values = self.value(cells.mean(1)).tanh().squeeze(1)
        return logits.masked_fill(legal < 0, -1e9), values


class Ply(NamedTuple):
    """One move in every game of the batch."""

    planes: NDArray[np.uint8]
    found: funjin.SearchResult
    reward: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


def value_targets(plies: list[Ply]) -> list[NDArray[np.float32]]:
    """TD(lambda) over the search's values, from the last ply back."""
    targets = []
    future = plies[-1].found.values
    for ply in reversed(plies):
        searched = ply.found.values
        target = searched + LAMBDA * (future - searched)
        target = np.where(ply.truncated, searched, target)
        target = np.where(ply.terminated, ply.reward, target)
        targets.append(target)
        future = -target  # The ply before is the opponent's.
    return targets[::-1]


def learn(network: Network, optimizer: torch.optim.Optimizer, plies: list[Ply]) -> float:
    """Take a step on each ply, and return the mean loss."""
    losses = []
    for ply, target in zip(plies, value_targets(plies), strict=True):
        logits, values = network(ply.planes, ply.found.legal_actions)
        policy_loss = nn.functional.cross_entropy(logits, torch.from_numpy(ply.found.policy))
        value_loss = nn.functional.mse_loss(values, torch.from_numpy(target))
        loss = policy_loss + value_loss

        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return float(np.mean(losses))


def train(game: funjin.Game, network: Network, args: argparse.Namespace) -> None:
    env = funjin.BatchEnv(game, num_envs=args.envs, masks=False, copy=True)
    search = funjin.Search(torch.no_grad()(network), kind="gumbel", simulations=args.simulations, temperature=1)
    optimizer = torch.optim.AdamW(network.parameters(), lr=1e-3)

    planes, _ = env.reset()
    for generation in range(1, args.generations + 1):
        plies = []
        for _ in range(args.plies):
            found = search.run(env)
            next_planes, reward, terminated, truncated, _ = env.step(found.actions)
            plies.append(Ply(planes, found, reward, terminated, truncated))
            planes = next_planes
        print(f"generation {generation}: loss {learn(network, optimizer, plies):.3f}")
    torch.save(network.state_dict(), args.out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="chu")
    parser.add_argument("--generations", type=int, default=10)
    parser.add_argument("--envs", type=int, default=32)
    parser.add_argument("--plies", type=int, default=32)
    parser.add_argument("--simulations", type=int, default=16)
    parser.add_argument("--out", default="net.pt")
    parser.add_argument("--usi", metavar="FILE", help="do not train, but play with these weights as a USI engine")
    args = parser.parse_args()

    torch.manual_seed(0)
    game = funjin.Game(args.game)
    network = Network(game)
    if args.usi:
        network.load_state_dict(torch.load(args.usi))
        funjin.serve_usi(torch.no_grad()(network), game, simulations=args.simulations)
    else:
        train(game, network, args)


if __name__ == "__main__":
    main()
